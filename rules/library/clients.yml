# Libraries that talk to services. The rest go by the conventions in words.yml.
version: 1
library:
  calls:
    # `http.Session` is any object with a method for each HTTP method.
    - {returns: http.Session, names: [requests.Session, requests.session, httpx.Client, aiohttp.ClientSession, urllib3.PoolManager]}
    - {names: [http.Session.*, requests.*, urllib3.*]}
    - {does: unknown, names: [http.Session.send, http.Session.urlopen]}
    - {does: request, parameters: [method, url], names: [http.Session.request, http.Session.open, requests.request, httpx.request]}
    - {does: request, parameters: [url, data], names: [urllib.request.Request, urllib.request.urlopen]}
    - {does: request, method: GET, names: [http.Session.get, http.Session.head, http.Session.options, requests.get, requests.head, httpx.get]}
    - {does: request, method: POST, names: [http.Session.post, requests.post, httpx.post]}
    - {does: request, method: PUT, names: [http.Session.put, requests.put, httpx.put]}
    - {does: request, method: PATCH, names: [http.Session.patch, requests.patch, httpx.patch]}
    - {does: request, method: DELETE, names: [http.Session.delete, requests.delete, httpx.delete]}

    - {returns: http.Session, names: [requests.sessions.Session, httpx.AsyncClient, requests_oauthlib.OAuth2Session, google.auth.transport.requests.AuthorizedSession]}

    - {does: connect, returns: http.Connection, of: http.client, names: [HTTPConnection, HTTPSConnection]}
    - {names: [http.Connection.*, http.HTTPStatus, http.client.HTTPException, http.client.responses.*]}
    - {does: request, parameters: [method, url], of: http.Connection, names: [request, putrequest]}

    # Libraries that work in memory, whatever their verbs say.
    - names: [arrow.*, bcrypt.*, bs4.*, bson.*, certifi.*, deepdiff.*, defusedxml.*, idna.*, jsondiff.*, jsonpatch.*, jsonschema.*,
              jwt.*, jxmlease.*, munch.*, nacl.*, natsort.*, pycountry.*, pytz.*, ruamel.*, semantic_version.*, simplejson.*,
              sqlglot.*, sshpubkeys.*, tabulate.*, textfsm.*, toml.*, tomli.*, tomllib.*, xmljson.*, yarl.*, zoneinfo.*,
              requests_toolbelt.*, passlib.hash.*, passlib.context.*, azure.mgmt.core.tools.*, msrestazure.tools.*, botocore.config.*,
              ovirtsdk4.types.*, docker.types.*, docker.utils.*, ncclient.xml_.*, ldap.dn.*, ldap.filter.*, ldap.modlist.*,
              ldap.sasl.*, ldap.controls.*, ldap.set_option, dns.rdataclass.*, dns.tsig.*,
              dns.name.*, dns.rdata.*, dns.rdatatype.*, dns.rcode.*, dns.message.*, dns.update.*, dns.tsigkeyring.*,
              psycopg2.sql.*, psycopg.sql.*, netapp_lib.api.zapi.zapi.NaElement.*,
              firewall.client.FirewallClientZoneSettings, firewall.client.Rich_Rule]
    - {does: message, of: netapp_lib.api.zapi.zapi, names: [NaElement, NaElement.create_node_with_children]}
    - {volatile: true, names: [arrow.now, arrow.utcnow]}

    # Clients of another machine.
    - does: connect
      names: [boto3.client, boto3.resource, boto3.session.Session, ldap3.Connection,
              github3.login, github3.GitHub, consul.Consul, pymongo.MongoClient,
              xmlrpc.client.ServerProxy, ansible.module_utils.six.moves.xmlrpc_client.ServerProxy, smtplib.SMTP, smtplib.SMTP_SSL,
              ftplib.FTP, pyVim.connect.SmartConnect, pysnmp.entity.rfc3413.oneliner.cmdgen.CommandGenerator, dns.resolver.Resolver,
              cs.CloudStack, heroku3.from_key, hpilo.Ilo, infinisdk.InfiniBox, jnpr.junos.Device, packet.Manager,
              purestorage.FlashArray, purity_fb.PurityFb, pyghmi.ipmi.command.Command, pyone.OneServer, pyone.server.OneServer, pypureomapi.Omapi,
              solidfire.factory.ElementFactory.create, storops.UnitySystem, storops.VNXSystem, ucsmsdk.ucshandle.UcsHandle,
              netmiko.ConnectHandler, netapp_lib.api.zapi.zapi.NaServer, vmware.vapi.vsphere.client.create_vsphere_client, SoftLayer.create_client_from_env]
    - {does: read, origin: external, names: [dns.resolver.resolve, dns.resolver.query]}

    # In the source of these SDKs, each method that `reads` covers sends only a GET.
    - {does: connect, names: [gitlab.Gitlab], reads: [get, list, auth, version]}
    - {does: connect, names: [github.Github], reads: ["get_*", "search_*", "has_*", "is_*"]}
    - {does: connect, names: [jenkins.Jenkins], reads: ["get_*", "*_exists"]}
    - {does: connect, names: [nomad.Nomad], reads: ["get_*"]}
    - {does: connect, names: [influxdb.InfluxDBClient], reads: ["get_*", ping, switch_user, switch_database]}
    - {does: connect, origin: host, of: docker, names: [from_env, APIClient, DockerClient], reads: [get, list, "inspect_*", info, version, ping]}
    # These follow from the protocols.
    - does: connect
      names: [ldap.initialize]
      reads: [search, "search_*", compare_s, whoami_s, result, result3, set_option, start_tls_s, "simple_bind*", "sasl_*bind_s", "unbind*"]
    - {does: connect, of: redis, names: [Redis, StrictRedis], reads: [get, exists, ttl, pttl, info, ping, config_get]}

    # oVirt's services lead to other services, and write through methods named like a list's.
    - {does: connect, returns: ovirt.Service, names: [ovirtsdk4.Connection]}
    - {returns: ovirt.Service, names: [ovirt.Service.*]}
    - {does: read, origin: external, of: ovirt.Service, names: [get, list, follow_link, search, test, authenticate, close]}
    - does: write
      of: ovirt.Service
      names: [add, update, remove, start, stop, shutdown, reboot, suspend, activate, deactivate, migrate, move, copy, export, restore]

    # A path of RouterOS's API leads to other paths, and writes in the same way.
    - {does: connect, returns: librouteros.Api, names: [librouteros.connect]}
    - {returns: librouteros.Path, names: [librouteros.Api.path, librouteros.Path.join]}
    - {does: read, origin: external, names: [librouteros.Path.select]}
    - {does: write, of: librouteros.Path, names: [add, update, remove]}

    # Clients of the host's own daemons and databases.
    - does: connect
      origin: host
      names: [XenAPI.xapi_local, dbus.SystemBus, dbus.SessionBus,
              libvirt.open, libvirt.openReadOnly, libvirt.openAuth, sqlite3.connect, rpm.TransactionSet, lxc.Container,
              podman.PodmanClient, firewall.client.FirewallClient]

    # Package managers mark packages in memory, and act in one last step.
    - {does: read, returns: apt.Cache, names: [apt.Cache]}
    - {does: read, returns: dnf.Base, names: [dnf.Base]}
    - {does: read, names: [apt.Cache.*, dnf.Base.*, apt_pkg.*, rpm.versionCompare, rpm.labelCompare]}
    - {does: write, names: [apt.Cache.commit, dnf.Base.do_transaction]}
    - {does: may-write, names: [apt.Cache.update, dnf.Base.update_cache, dnf.Base.download_packages]}

    # SELinux and secret stores. A record's `add` commits at once.
    - does: read
      of: selinux
      names: [is_selinux_enabled, is_selinux_mls_enabled, security_getenforce, security_policyvers, security_get_boolean_active,
              selinux_getenforcemode, selinux_getpolicytype, lgetfilecon_raw, matchpathcon]
    - {does: write, names: [selinux.security_setenforce, selinux.security_commit_booleans, semanage.semanage_commit]}
    # Nothing that is done with a handle lasts until it is committed.
    - {does: read, of: semanage, names: [semanage_handle_create, semanage_handle_destroy, semanage_connect, semanage_disconnect]}
    - {does: write, files: true, of: selinux, names: [setfilecon, lsetfilecon, restorecon, selinux_restorecon]}
    - {does: read, returns: seobject.records, of: seobject, names: [portRecords, fcontextRecords, loginRecords, permissiveRecords]}
    - {does: read, names: [seobject.records.*, keyring.get_password]}
    - {does: write, of: seobject.records, names: [add, modify, delete, deleteall, add_equal, modify_equal]}
    - {does: write, names: [keyring.set_password, keyring.delete_password]}

  methods:
    - {does: query, names: [execute, executemany, executescript]}
    - {does: begin, names: [start_transaction, set_isolation_level, set_autocommit, autocommit, begin]}
    - {does: commit, names: [commit, apply_changes]}
    - {does: rollback, names: [rollback, discard_changes]}

    # These sound like writes, but build a value or set up the client.
    - names: [create_node_with_children, add_new_child, add_child_elem, add_attr, set_content, set_api_version, set_server_type,
              set_transport_type, set_port, set_vserver, set_style, mogrify, setLevel, addHandler, setFormatter, set_missing_host_key_policy, add_section, remove_section, add_argument,
              create_default_context, create_share_obj, register_namespace, register_loader, disable_warnings, mark_install,
              mark_delete, mark_upgrade, CreateDescriptor, CreateImportSpec, setVSFlags, addParm, addData, execution_profile_clone_update]

    # NETCONF and Ansible's connections to devices. Without `commit` the device only shows the difference.
    - {does: write, parameters: [candidate, commit], dry_run_unless: commit, names: [edit_config]}

    # These write, though their verbs say nothing, too little, or the opposite.
    - does: write
      names: [
        # LDAP, Redis, Jenkins and mail
        add_s, add_ext_s, modify_s, modify_ext_s, delete_s, rename_s, passwd_s, flushall, flushdb, sadd, srem, hset, hdel, lpush, rpush, incr, incrby, slaveof, config_set,
        build_job, stop_build, sendmail,
        # Netmiko and NAPALM
        send_config_set, send_config_from_file, save_config, commit_config,
        # libvirt and out-of-band management
        defineXML, networkDefineXML, storagePoolDefineXML, setAutostart, undefineFlags, set_bootdev, set_host_power, press_pwr_btn,
        # vSphere
        Destroy_Task, Rename_Task, ReconfigVM_Task, CreateVM_Task, CloneVM_Task, RelocateVM_Task, PowerOnVM_Task, PowerOffVM_Task,
        ResetVM_Task, SuspendVM_Task, MoveIntoFolder_Task, EnterMaintenanceMode_Task, ExitMaintenanceMode_Task, MarkAsTemplate,
        ReconfigureEx, ReconfigureComputeResource_Task, RegisterProvider_Task, UnregisterProvider_Task, SelectVnicForNicType, DeselectVnicForNicType,
        # AWS
        run_instances, start_instances, stop_instances, allocate_address, release_address, import_key_pair, tag_resource,
        authorize_security_group_ingress, authorize_security_group_egress, change_resource_record_sets, create_login_profile,
        update_login_profile, delete_login_profile, create_option_group, modify_option_group, delete_option_group,
        create_vpn_connection, delete_vpn_connection, create_vpc_peering_connection, delete_vpc_peering_connection]
